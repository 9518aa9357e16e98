// Factory trees: describe a test's inputs as a tree, and get C++ values that cover every t-way
// interaction of its leaves. docs/factories.md is the guide.
#pragma once

#include "tway/factory/builders.hpp"
#include "tway/factory/cases.hpp"
#include "tway/factory/drawer.hpp"
