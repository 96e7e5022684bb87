#include "measure/balance.h"

#include <math.h>

#include "base/statistics.h"

/* A copy is faster once it is alone, so an adjustment falls short and a second one follows. */
enum { ADJUSTMENTS = 2, LAUNCHES_PER_ADJUSTMENT = 3 };

bool balance_queues(struct experiment *experiment, const struct trial *trial, struct error *error)
{
    struct plan *plan = experiment->plan;
    double *balance = &plan->variants[trial->variant - plan->variants].balance;
    for (size_t adjustment = 0; *balance > 0 && adjustment < ADJUSTMENTS; adjustment++) {
        double leads[LAUNCHES_PER_ADJUSTMENT];
        for (size_t i = 0; i < LAUNCHES_PER_ADJUSTMENT; i++) {
            struct sample sample;
            if (!trial_time(experiment, trial, &sample, error))
                return false;
            const double *seconds = sample.timing.queue_seconds;
            leads[i] = seconds[MAIN_QUEUE] > 0 ? seconds[SECOND_QUEUE] / seconds[MAIN_QUEUE] : 1;
        }
        const double wanted = *balance * median_of(leads, LAUNCHES_PER_ADJUSTMENT).value;
        *balance = fmin(fmax(wanted, 1 / MOST_BALANCE), MOST_BALANCE);
    }
    return true;
}
