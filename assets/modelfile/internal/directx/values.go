package directx

import (
	"cmp"
	"errors"
	"fmt"

	"paranode/assets/internal/intake"
	"paranode/assets/internal/spatial"
)

// values reads an object's numbers in turn. After its first error it gives zeros.
type values struct {
	rest []float64
	err  error
}

func (o *object) values() *values { return &values{rest: o.numbers} }

func (v *values) fail(err error) { v.err, v.rest = cmp.Or(v.err, err), nil }

func (v *values) raw() (x float64) {
	if len(v.rest) > 0 {
		x, v.rest = v.rest[0], v.rest[1:]
	} else if v.err == nil {
		v.err = errors.New("it has too few numbers")
	}
	return x
}

// float takes what is not finite for zero.
func (v *values) float() float64 { return intake.Tame(v.raw()) }

// coordinate refuses what is not finite.
func (v *values) coordinate() float64 {
	x := v.raw()
	if !intake.InRange(x) {
		v.fail(fmt.Errorf("%g is not a number within %g of zero", x, intake.MaxCoordinate))
		return 0
	}
	return x
}

// index reads a whole number below a limit.
func (v *values) index(limit int, of string) int {
	x := v.raw()
	if v.err == nil && (!(x >= 0 && x < float64(limit)) || x != float64(int(x))) {
		v.fail(fmt.Errorf("there is no %s %.10g: there are %d, counted from 0", of, x, limit))
		return 0
	}
	return int(x)
}

// count reads the length of a list whose items take at least size numbers each,
// so it is safe to allocate.
func (v *values) count(size int, of string) int {
	x := v.raw()
	if !(x >= 0 && x <= float64(len(v.rest)/size)) || x != float64(int(x)) {
		v.fail(fmt.Errorf("it should have %.10g %s, but only %d numbers follow", x, of, len(v.rest)))
		return 0
	}
	return int(x)
}

func (v *values) color() [4]float32 { return intake.Color(v.float(), v.float(), v.float(), v.float()) }

// mirrored reads a point or a direction, and makes it right-handed.
func mirrored(read func() float64) spatial.Vector { return spatial.Vector{read(), read(), 0 - read()} }

// matrix reads a transform and makes it right-handed. Its rows are for row
// vectors, so they are a column-major matrix's columns.
func (v *values) matrix() (m spatial.Matrix) {
	for column := range 4 {
		c := mirrored(v.coordinate)
		if column == 2 {
			c = spatial.Vector{}.Minus(c)
		}
		copy(m[4*column:], c[:])
		v.raw()
	}
	m[15] = 1
	return m
}
