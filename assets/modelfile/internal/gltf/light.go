package gltf

import (
	"errors"
	"fmt"
	"math"

	"paranode/assets/internal/spatial"
	"paranode/assets/model"
)

// Exporters give one lamp anything from 1 to 50,000 candela, and the picture has
// no exposure to make up for it. So a stronger lamp mostly reaches further.
const (
	// brightest is the most that a lamp gives a near surface, in suns.
	brightest = 2
	// A lamp with no range ends where it gives faintest lux, or at longestRange metres.
	faintest, longestRange = 0.1, 30
)

// A lamp is a node's use of a light.
type lamp struct {
	light, node integer
	transform   spatial.Matrix
}

func (d *decoder) lights() (lights []model.Light) {
	for _, l := range d.lamps {
		light, err := d.light(&l)
		switch {
		case err != nil:
			d.warn("a light is left out: %v", err)
		case len(lights) == maxLights:
			d.warn("lights past the limit of %d are left out", maxLights)
		case light.Range > 0:
			lights = append(lights, light)
		}
	}
	return lights
}

func (d *decoder) light(l *lamp) (model.Light, error) {
	source, err := at(d.doc.Extensions.Punctual.Lights, l.light, "light")
	if err != nil {
		return model.Light{}, err
	}
	intensity := max(valueOr(source.Intensity, 1), 0)
	light := model.Light{Position: l.transform.Point(spatial.Vector{}), Range: min(source.Range, maxCoordinate)}
	if light.Range <= 0 {
		light.Range = min(math.Sqrt(intensity/faintest), longestRange)
	}
	for i, c := range valueOr(source.Color, [3]float32{1, 1, 1}) {
		light.Color[i] = clamp(c, 1) * float32(min(intensity, brightest))
	}
	switch source.Type {
	case "point":
	case "spot":
		light.Direction = spatial.Vector{}.Minus(spatial.Vector(l.transform[8:])).Unit()
		light.Cone = clamp(valueOr(source.Spot.OuterConeAngle, math.Pi/4), math.Pi/2)
	default:
		return light, fmt.Errorf("the type %.20q is not supported", source.Type)
	}
	for axis := range 3 {
		if !(math.Abs(light.Position[axis])+math.Abs(light.Direction[axis]) <= maxCoordinate) {
			return light, errors.New("it is too far away, or points nowhere")
		}
	}
	return light, nil
}
