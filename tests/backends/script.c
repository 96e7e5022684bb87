#include "script.h"

#include <string.h>

#include "../../bench/latency/args.h"
#include "base/arithmetic.h"
#include "kernel/data.h"

/* From -1 to 1. */
static double noise(uint64_t number)
{
    return (double)(mix(number) % 2001) / 1000 - 1;
}

static void set_clock(struct timing *timing, double before, double after_launch)
{
    timing->clock_before_hz *= before;
    timing->clock_after_hz *= after_launch;
    timing->seconds /= (before + after_launch) / 2;
}

static void lose(struct timing *timing, double share)
{
    timing->lost_seconds = timing->seconds * share;
    timing->seconds += timing->lost_seconds;
}

/* A turn whose length is known, but for a little. */
static void be_away(struct timing *timing, double share)
{
    timing->lost_seconds = timing->seconds * 0.005;
    timing->away_seconds = timing->seconds * share;
    timing->seconds += timing->away_seconds;
}

/* GPUs whose clock never rests, after reports on GitHub. Those give levels, so the pace is made up,
 * and is fast. A clock moves in steps of 15 MHz. */
static const struct restless_gpu {
    const char *word;
    uint32_t throttle;
    double lowest_mhz, highest_mhz;
    uint64_t launches_per_swing; /* from one level to an unrelated one */
} restless_gpus[] = {
    /* An RTX 3090 is at its cap in nearly every reading, at 1500 to 1650 MHz as its load changes:
     * ashalliants/ninfer-3090, pull request 72. */
    {.word = "rtx3090",
     .throttle = THROTTLE_POWER_CAP,
     .lowest_mhz = 1500,
     .highest_mhz = 1650,
     .launches_per_swing = 3},
    /* A heat-soaked RTX A4000 holds about 628 MHz and dips to 375: rammsguns/llm-rig, issue 100. */
    {.word = "a4000",
     .throttle = THROTTLE_THERMAL,
     .lowest_mhz = 375,
     .highest_mhz = 885,
     .launches_per_swing = 16},
    /* An RTX 3060 Laptop reports both limits: nvpro-samples/vk_gltf_renderer, issue 3. It gives no
     * clocks, so these are made up. */
    {.word = "laptop",
     .throttle = THROTTLE_POWER_CAP | THROTTLE_THERMAL,
     .lowest_mhz = 900,
     .highest_mhz = 1425,
     .launches_per_swing = 9},
    /* An MX150 lowers its clock and reports no reason: erpalma/throttled, issue 49. The
     * clocks are made up too. */
    {.word = "mx150", .lowest_mhz = 930, .highest_mhz = 1035, .launches_per_swing = 7},
};

/* In GHz, at the start of a launch. SCRIPT's "seed=N" gives another course. */
static double restless_clock(const struct restless_gpu *gpu, uint64_t number)
{
    const uint64_t swing = number / gpu->launches_per_swing + 1000 * scripted_number("seed");
    const double part =
        (double)(number % gpu->launches_per_swing) / (double)gpu->launches_per_swing;
    const double level = (1 + (1 - part) * noise(swing) + part * noise(swing + 1)) / 2;
    const double mhz = gpu->lowest_mhz + level * (gpu->highest_mhz - gpu->lowest_mhz);
    return 0.015 * (double)(uint64_t)(mhz / 15 + 0.5);
}

static bool is_hungry(const char *kernel)
{
    return strstr(kernel, "provoked") || strstr(kernel, "copy") || strstr(kernel, "plain");
}

static void move_clock(const struct step *launch, uint64_t number, struct timing *timing)
{
    for (const struct restless_gpu *gpu = restless_gpus;
         gpu < restless_gpus + COUNT_OF(restless_gpus); gpu++)
        if (scripted(gpu->word))
            set_clock(timing, restless_clock(gpu, number), restless_clock(gpu, number + 1));
    if (scripted("capped"))
        set_clock(timing, 1 + noise(number) / 40, 1 - noise(number) / 40);
    if (scripted("wobbly"))
        set_clock(timing, 0.9, 1.1);
    if (number < scripted_number("boost"))
        set_clock(timing, 0.5, 0.5);
    /* One kernel draws more power than the others, and always gets a lower clock. */
    if (scripted("hungry") && is_hungry(launch->name))
        set_clock(timing, 0.8, 0.8);
    if (scripted("peaking") && is_hungry(launch->name))
        set_clock(timing, 1.02, 1.02);
    /* The clock falls just as the launch ends. */
    if (scripted("sagging"))
        timing->clock_after_hz *= 0.96;
}

/* Only there does the check time these kernels. */
static bool ends_burn_in;

struct timing scripted_timing(const struct step *launch, uint64_t number)
{
    ends_burn_in = strstr(launch->name, "compute_test") != NULL;
    struct timing timing = {
        .seconds = strstr(launch->name, "provoked") ? 4e-3 : 1e-3,
        .clock_before_hz = 1e9,
        .clock_after_hz = 1e9,
        .late = scripted("late"),
    };
    if (scripted("picoseconds"))
        timing.seconds = (double)scripted_number("picoseconds") * 1e-12;
    if (scripted("noisy"))
        timing.seconds *= 1 + noise(number) / 5;
    if (scripted("impossible"))
        timing.seconds /= 1e6;
    if (scripted("favours") && launch->threads != scripted_number("favours"))
        timing.seconds *= 2;
    if (scripted_at("lucky", number))
        timing.seconds /= 4;
    if (scripted("neighbour") || (scripted("straggler") && ends_burn_in) ||
        (scripted("visitor") && number % 3 != 0))
        lose(&timing, 1);
    if (scripted("newcomer") && number >= scripted_number("newcomer"))
        lose(&timing, 1);
    if (scripted("stranger") && number == 2)
        lose(&timing, 1);
    if (scripted("display"))
        lose(&timing, number % 5 == 0 ? 0.3 : 0.01);
    if (scripted("frames"))
        be_away(&timing, 0.08);
    if (scripted("game"))
        be_away(&timing, 0.5);
    if (scripted("hidden"))
        timing.suspicion = "others cannot be ruled out";
    move_clock(launch, number, &timing);
    return timing;
}

uint32_t scripted_throttle(void)
{
    uint32_t throttle = 0;
    for (size_t i = 0; i < COUNT_OF(restless_gpus); i++)
        throttle |= scripted(restless_gpus[i].word) ? restless_gpus[i].throttle : 0;
    if (scripted("capped") || scripted("hungry") || scripted("sagging"))
        throttle |= THROTTLE_POWER_CAP;
    if (scripted("hot") || (scripted("simmers") && ends_burn_in))
        throttle |= THROTTLE_THERMAL;
    if (scripted("brake"))
        throttle |= THROTTLE_HARDWARE;
    if (scripted("locked"))
        throttle |= THROTTLE_CLOCK_SETTING;
    return throttle;
}

uint64_t scripted_cycles(const struct geometry *geometry, struct sequence sequence)
{
    const struct step *launch = observed_step(sequence);
    if (scripted("clockless") || sequence.manner.timer != TIMED_BY_KERNEL)
        return 0;
    if (strstr(launch->name, "barrier_") || strstr(launch->name, "cluster_"))
        return strstr(launch->name, "twice") ? 3 << 20 : 2 << 20;
    uint64_t buffer_bytes = 0;
    if (strstr(launch->name, "latency")) {
        struct chase_args chase;
        memcpy(&chase, launch->args, sizeof chase);
        buffer_bytes = chase.order.count * chase.pitch;
    }
    uint64_t per_load = buffer_bytes <= geometry->l1_bytes   ? 30
                        : buffer_bytes <= geometry->l2_bytes ? 200
                                                             : 600;
    if (launch->shared_bytes > 0)
        per_load = 20;
    return 256 * per_load * (strstr(launch->name, "provoked") ? 7 : 1);
}
