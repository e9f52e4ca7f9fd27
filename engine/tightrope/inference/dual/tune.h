#pragma once
#include <cstdio>
#include <cstdlib>
#define TUNE(name, value)                                                                          \
    ([] {                                                                                          \
        static const double v =                                                                    \
            std::getenv("T_" name) ? std::atof(std::getenv("T_" name)) : (value);                  \
        return v;                                                                                  \
    }())
#define TRACE(...)                                                                                 \
    do {                                                                                           \
        if (TUNE("V", 0) > 0) {                                                                    \
            std::fprintf(stderr, __VA_ARGS__);                                                     \
        }                                                                                          \
    } while (false)
