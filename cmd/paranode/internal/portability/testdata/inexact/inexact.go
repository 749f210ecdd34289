// Package inexact shows that the check of exact arithmetic can fail. It must
// find just the lines that end in "// inexact".
package inexact

import (
	"math"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl64"
)

func times(a, b float64) float64 { return a * b }

func Add(a, b, c float64) float64      { return a*b + c }               // inexact
func Subtract(a, b, c float64) float64 { return c - a*b }               // inexact
func Negated(a, b, c float64) float64  { return -(a * b) - c }          // inexact
func Single(a, b, c float32) float32   { return a*b - c }               // inexact
func Inlined(a, b, c float64) float64  { return times(a, b) + c }       // inexact
func Beside(a, b, c float64) float64   { return math.FMA(a, b, a*c+b) } // inexact
func Sine(a float64) float64           { return math.Sin(a) }           // inexact
func Normal(r *rand.Rand) float64      { return r.NormFloat64() }       // inexact
func Product(m mgl64.Mat4) mgl64.Mat4  { return m.Mul4(m) }             // inexact

var Value = math.Exp // inexact

func Rounded(a, b, c float64) float64  { return float64(a*b) + c }
func Explicit(a, b, c float64) float64 { return math.FMA(a, b, -c) }
func Root(v mgl64.Vec3) float64        { return math.Floor(math.Sqrt(v.Add(v).X())) }
