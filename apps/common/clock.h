/* A monotonic clock, in milliseconds. */
#ifndef COMMON_CLOCK_H
#define COMMON_CLOCK_H

double clock_ms(void);
void sleep_ms(double ms);

#endif
