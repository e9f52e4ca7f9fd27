#pragma once

// The library's public interface: these headers, and those that they include. Only they are
// installed; everything else under tightrope/ may change in any release.

#include <tightrope/bounds/bounds.h>
#include <tightrope/core/error.h>
#include <tightrope/core/version.h>
#include <tightrope/experiment/run/predict.h>
#include <tightrope/experiment/run/train.h>
#include <tightrope/inference/analysis.h>
#include <tightrope/inference/tightening/tightening.h>
#include <tightrope/io/data_files.h>
#include <tightrope/io/model_files.h>
#include <tightrope/model/generators.h>
#include <tightrope/structured/synthetic.h>
