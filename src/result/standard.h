/* Which of several GPUs of one model are slow. `fleet` and `check` both ask here. The fast GPUs set
 * the standard, however many are slow: a verified figure shows what the model can do. */
#ifndef GPUGAUGE_RESULT_STANDARD_H
#define GPUGAUGE_RESULT_STANDARD_H

#include <stdbool.h>
#include <stddef.h>

/* All are costs, such as times, or shares of one. */
struct standard {
    double fastest; /* of the healthy GPUs; a lower cost is too far ahead to be believed */
    double usual;   /* their median */
    double spread;  /* their range, without an eighth at each end; NAN where they are too few */
    double allowed; /* a GPU that is further behind the usual cost is slow */
};

/* Sorts the costs, of which there is at least one. A GPU is never slow within `threshold` of the
 * usual cost. `leeway` is how far the figure differs between healthy runs, on top of that. */
struct standard standard_of(double *costs, size_t count, double threshold, double leeway);
bool is_behind_standard(double cost, struct standard standard);

#endif
