/*
 * libjetmark-waits.so reports a program's waits for the GPU through a file like that of frame_file.h. In each
 * event the times are those of the call that waited, and the payload is the wait's signature: a hash of that
 * call's kind and of the work that its thread had queued since its last wait.
 */
#pragma once

#define WAIT_LIBRARY "libjetmark-waits.so"
#define WAIT_FILE_VARIABLE "JETMARK_WAIT_FILE"
