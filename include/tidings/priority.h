/* Letting keys go before bulk work when the cores are full. Both change the calling thread
 * permanently, and only on Linux, which alone has a priority for each thread. */
#pragma once

void priority_favour_keys(void);
void priority_yield_to_keys(void);
