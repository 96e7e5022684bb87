/* Built in place of counters.cpp with a toolkit that lacks CUPTI's range profiler. */
#include "backend/cuda/counters.h"

static bool refuse(struct error *error)
{
    return FAIL(error, EXIT_NO_GPU,
                "this build has no CUPTI; rebuild with the CUPTI of CUDA 12.6 or later");
}

bool profiler_count(struct session *session, const struct count_request *request,
                    struct error *error)
{
    (void)session;
    (void)request;
    return refuse(error);
}

bool profiler_count_range(struct session *session, struct sequence sequence, size_t range,
                          struct error *error)
{
    (void)session;
    (void)sequence;
    (void)range;
    return refuse(error);
}

void profiler_close(struct session *session)
{
    (void)session;
}
