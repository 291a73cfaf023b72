// A stand-in for the OpenCL loader. It passes calls on to the real one, but calls every device a GPU.
//
//   UPLOAD_LOG      a file that gets the number of bytes of each write to a buffer, one on a line
//   HUNG_FILE       while this file exists no command ends, and every call that would wait for the device blocks
//   HANG_AT_LAUNCH  makes HUNG_FILE at this launch, counting only packs larger than a self-test's
#include <dlfcn.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { CL_DEVICE_TYPE = 0x1000, CL_DEVICE_TYPE_GPU = 4, CL_EVENT_COMMAND_EXECUTION_STATUS = 0x11D3, CL_RUNNING = 1 };
enum { SELF_TEST_RUNS = 2 };

#define REAL(function) ((__typeof__(function) *)dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #function))

static int is_hung(void) {
  const char *path = getenv("HUNG_FILE");
  return path && access(path, F_OK) == 0;
}

static void wait_while_hung(void) {
  while (is_hung()) usleep(100000);
}

int clGetDeviceInfo(void *device, unsigned query, size_t size, void *answer, size_t *answer_size) {
  int status = REAL(clGetDeviceInfo)(device, query, size, answer, answer_size);
  if (answer && query == CL_DEVICE_TYPE) *(uint64_t *)answer = CL_DEVICE_TYPE_GPU;
  return status;
}

int clGetEventInfo(void *event, unsigned query, size_t size, void *answer, size_t *answer_size) {
  int status = REAL(clGetEventInfo)(event, query, size, answer, answer_size);
  if (answer && query == CL_EVENT_COMMAND_EXECUTION_STATUS && is_hung()) *(int32_t *)answer = CL_RUNNING;
  return status;
}

int clEnqueueNDRangeKernel(void *queue, void *kernel, unsigned dimensions, void *offset, size_t *global, void *local,
                           unsigned waits, void *wait_list, void *event) {
  static atomic_int launches;
  const char *fatal = getenv("HANG_AT_LAUNCH");
  if (fatal && global[1] > SELF_TEST_RUNS && ++launches == atoi(fatal)) close(creat(getenv("HUNG_FILE"), 0666));
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, waits, wait_list, event);
}

int clEnqueueWriteBuffer(void *queue, void *buffer, unsigned blocking, size_t offset, size_t bytes, void *from,
                         unsigned waits, void *wait_list, void *event) {
  wait_while_hung();
  const char *path = getenv("UPLOAD_LOG");
  if (path) {
    int log = open(path, O_WRONLY | O_CREAT | O_APPEND, 0666);
    dprintf(log, "%zu\n", bytes);
    close(log);
  }
  return REAL(clEnqueueWriteBuffer)(queue, buffer, blocking, offset, bytes, from, waits, wait_list, event);
}

int clEnqueueReadBuffer(void *queue, void *buffer, unsigned blocking, size_t offset, size_t bytes, void *to,
                        unsigned waits, void *wait_list, void *event) {
  wait_while_hung();
  return REAL(clEnqueueReadBuffer)(queue, buffer, blocking, offset, bytes, to, waits, wait_list, event);
}

void *clCreateContext(void *properties, unsigned count, void *devices, void *notify, void *data, int *status) {
  wait_while_hung();
  return REAL(clCreateContext)(properties, count, devices, notify, data, status);
}

#define BLOCKS_WHILE_HUNG(function) \
  int function(void *object) {      \
    wait_while_hung();              \
    return REAL(function)(object);  \
  }

BLOCKS_WHILE_HUNG(clFinish)
BLOCKS_WHILE_HUNG(clReleaseCommandQueue)
BLOCKS_WHILE_HUNG(clReleaseContext)
BLOCKS_WHILE_HUNG(clReleaseMemObject)
