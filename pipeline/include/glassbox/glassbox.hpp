// All that a program needs to draw a picture and save it.
#pragma once

#include "pipeline/io/frame.hpp"
#include "pipeline/io/pictures.hpp"
#include "pipeline/names.hpp"
#include "pipeline/schedule/renderer.hpp"
#include "raster/error.hpp"
