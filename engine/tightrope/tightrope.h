#pragma once

// The one header that a program includes. docs/library.md says which names are promised; the paths
// of the headers below may change in any release.

#include <tightrope/bounds/bounds.h>
#include <tightrope/core/error.h>
#include <tightrope/core/version.h>
#include <tightrope/experiment/guarantees/certify.h>
#include <tightrope/experiment/run/predict.h>
#include <tightrope/experiment/run/train.h>
#include <tightrope/inference/analysis.h>
#include <tightrope/inference/tightening/tightening.h>
#include <tightrope/io/data_files.h>
#include <tightrope/io/model_files.h>
#include <tightrope/model/generators.h>
#include <tightrope/structured/synthetic.h>
