// Command art writes the tank's models, which are OBJ files with vertex colours.
package main

//go:generate go run .

import (
	"log"
	"math"
	"os"
	"path/filepath"

	"github.com/go-gl/mathgl/mgl64"
)

type vec = mgl64.Vec3

var models = map[string]func(*clay){"mouse.obj": mouse, "hand.obj": hand, "wheel.obj": wheel, "cheese.obj": cheese}

func main() {
	for name, shape := range models {
		var c clay
		shape(&c)
		if err := os.WriteFile(filepath.Join("..", "models", name), c.text.Bytes(), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// mouse is nearly white, so that a tint gives each its coat.
func mouse(c *clay) {
	fur, pink, black := vec{0.97, 0.95, 0.92}, vec{1, 0.62, 0.66}, vec{0.04, 0.03, 0.05}
	c.blob(vec{-0.08, 0.23, 0}, vec{0.34, 0.22, 0.25}, fur)
	c.blob(vec{0.26, 0.28, 0}, vec{0.19, 0.15, 0.16}, fur)
	c.blob(vec{0.4, 0.25, 0}, vec{0.13, 0.08, 0.085}, fur)
	c.blob(vec{0.53, 0.26, 0}, vec{0.035, 0.035, 0.04}, pink)
	for _, side := range []float64{-1, 1} {
		c.blob(vec{0.17, 0.47, side * 0.16}, vec{0.04, 0.13, 0.125}, fur)
		c.blob(vec{0.195, 0.47, side * 0.16}, vec{0.03, 0.1, 0.095}, pink)
		c.blob(vec{0.37, 0.355, side * 0.09}, vec{0.036, 0.04, 0.036}, black)
		c.blob(vec{0.2, 0.045, side * 0.14}, vec{0.08, 0.03, 0.04}, pink)
		c.blob(vec{-0.14, 0.045, side * 0.22}, vec{0.11, 0.03, 0.05}, pink)
		for _, lift := range []float64{-0.03, 0.04} {
			c.tube(0.006, 0.003, vec{0.35, 0.3, 0.3}, vec{0.47, 0.26, side * 0.04}, vec{0.48 + lift, 0.27 + lift, side * 0.27})
		}
	}
	var tail []vec
	for i := range 9 {
		along := float64(i) / 8
		tail = append(tail, vec{-0.38 - 0.55*along, 0.14 - 0.25*along + 0.36*along*along, 0.12 * math.Sin(5*along)})
	}
	c.tube(0.035, 0.01, pink, tail...)
}

// hand is a glove, palm up, with a cuff.
func hand(c *clay) {
	glove := vec{1, 0.8, 0.25}
	c.blob(vec{0, 0.08, 0}, vec{0.42, 0.1, 0.37}, glove)
	for i, length := range []float64{0.66, 0.76, 0.73, 0.6} {
		z := 0.17*float64(i) - 0.255
		tip := vec{length, 0.22, 1.25 * z}
		c.tube(0.085, 0.07, glove, vec{0.15, 0.08, z}, vec{length - 0.2, 0.1, 1.15 * z}, tip)
		c.blob(tip, vec{0.072, 0.072, 0.072}, glove)
	}
	thumb := vec{0.15, 0.2, -0.58}
	c.tube(0.11, 0.08, glove, vec{-0.15, 0.08, -0.2}, thumb)
	c.blob(thumb, vec{0.082, 0.082, 0.082}, glove)
	c.tube(0.14, 0.22, glove, vec{-0.25, 0.1, 0}, vec{-0.55, 0.28, 0}, vec{-0.75, 0.7, 0})
	c.tube(0.27, 0.33, vec{0.3, 0.45, 0.75}, vec{-0.73, 0.65, 0}, vec{-0.85, 0.95, 0})
	c.blob(vec{-0.85, 0.93, 0}, vec{0.31, 0.2, 0.31}, vec{0.3, 0.45, 0.75})
}

// wheel turns about its own Z.
func wheel(c *clay) {
	const rungs, radius, half = 24, 0.88, 0.36
	rim := func(i int, z float64) vec {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / rungs)
		return vec{radius * cos, radius * sin, z}
	}
	red := vec{0.95, 0.35, 0.4}
	for i := range rungs {
		c.tube(0.04, 0.04, red, rim(i, -half), rim(i+1, -half))
		c.tube(0.04, 0.04, red, rim(i, half), rim(i+1, half))
		c.tube(0.02, 0.02, vec{1, 0.95, 0.9}, rim(i, -half), rim(i, half))
		if i%8 == 0 {
			c.tube(0.035, 0.035, red, vec{0, 0, -half}, rim(i, -half))
		}
	}
	c.blob(vec{0, 0, -half}, vec{0.12, 0.12, 0.08}, red)
}

func cheese(c *clay) {
	yellow := vec{1, 0.8, 0.15}
	wedge := func(y float64) []vec { return []vec{{0.25, y, 0}, {-0.18, y, -0.17}, {-0.18, y, 0.17}} }
	c.skin("off", yellow, wedge(0), wedge(0.2), []vec{{0, 0.2, 0}, {0, 0.2, 0}, {0, 0.2, 0}})
	for _, hole := range []vec{{-0.08, 0.2, 0.05}, {0.06, 0.2, -0.01}, {-0.1, 0.2, -0.07}} {
		c.blob(hole, vec{0.035, 0.005, 0.035}, vec{0.8, 0.55, 0.05})
	}
}
