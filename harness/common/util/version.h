#pragma once

#define JETMARK_VERSION "0.3.0"
