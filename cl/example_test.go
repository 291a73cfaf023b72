package cl_test

import (
	"fmt"

	"github.com/gradsweep/gradsweep/cl"
)

// This squares numbers on the first OpenCL device, or in Go where there is none.
func Example() {
	numbers := []float32{1, 2, 3, 4}
	if devices, _ := cl.Devices(); len(devices) > 0 {
		if err := square(devices[0], numbers); err != nil {
			fmt.Println(err)
		}
	} else {
		for i, x := range numbers {
			numbers[i] = x * x
		}
	}
	fmt.Println(numbers)
	// Output: [1 4 9 16]
}

func square(device cl.Device, numbers []float32) error {
	context, err := device.NewContext()
	if err != nil {
		return err
	}
	defer context.Release() // and with it all that follows

	program, err := context.Build(`kernel void square(global float *x) { x[get_global_id(0)] *= x[get_global_id(0)]; }`, "")
	if err != nil {
		return err
	}
	kernel, err := program.NewKernel("square")
	if err != nil {
		return err
	}
	buffer, err := context.NewBuffer(4 * int64(len(numbers)))
	if err != nil {
		return err
	}
	queue, err := context.NewQueue()
	if err != nil {
		return err
	}
	if err := cl.Write(queue, buffer, 0, numbers); err != nil {
		return err
	}
	if err := queue.Launch(kernel, [2]int{len(numbers), 1}, 1, buffer); err != nil {
		return err
	}
	return cl.Read(queue, buffer, 0, numbers)
}
