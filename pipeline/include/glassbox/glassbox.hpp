// All that a program needs to draw a picture and save it.
#pragma once

#include "pipeline/io/frame.hpp"
#include "pipeline/io/model_frame.hpp"
#include "pipeline/io/pictures.hpp"
#include "pipeline/names.hpp"
#include "pipeline/render/blit.hpp"
#include "pipeline/render/render_pipeline.hpp"
#include "pipeline/render/shapes.hpp"
#include "pipeline/render/studio.hpp"
#include "pipeline/schedule/renderer.hpp"
#include "pipeline/shading/brdf.hpp"
#include "pipeline/shading/mapping.hpp"
#include "pipeline/trace/counters.hpp"
#include "pipeline/trace/diagnosis.hpp"
#include "pipeline/trace/views.hpp"
#include "raster/error.hpp"
