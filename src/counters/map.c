#include "counters/map.h"

#include <math.h>

#include "base/text.h"

bool counter_formula(const struct geometry *geometry, enum counter counter, struct formula *formula)
{
    if (geometry->emulated) {
        *formula = (struct formula){.terms = {{counter_infos[counter].name, 1}}};
        return !counter_infos[counter].needs_time;
    }
    if (geometry->vendor == VENDOR_AMD)
        return amd_formula(geometry, counter, formula);
    return geometry->vendor == VENDOR_NVIDIA && nvidia_formula(geometry, counter, formula);
}

void readings_want(struct readings *readings, const char *name)
{
    if (position_among(name, readings->names, readings->count) == readings->count &&
        readings->count < MAX_READINGS) {
        readings->names[readings->count] = name;
        readings->values[readings->count++] = NAN;
    }
}

void readings_want_formula(struct readings *readings, const struct formula *formula)
{
    for (size_t i = 0; i < MAX_TERMS && formula->terms[i].name; i++)
        readings_want(readings, formula->terms[i].name);
    if (formula->per)
        readings_want(readings, formula->per);
}

double readings_value(const struct readings *readings, const char *name)
{
    const size_t i = position_among(name, readings->names, readings->count);
    return i < readings->count ? readings->values[i] : NAN;
}

double formula_value(const struct formula *formula, const struct readings *readings)
{
    double sum = 0;
    for (size_t i = 0; i < MAX_TERMS && formula->terms[i].name; i++)
        sum += formula->terms[i].weight * readings_value(readings, formula->terms[i].name);
    const double divisor = formula->per ? readings_value(readings, formula->per) : 1;
    return divisor != 0 ? sum / divisor : NAN;
}
