package render

import "github.com/go-gl/mathgl/mgl64"

// boxDistance is from the eye to the nearest point of a box.
func boxDistance(low, high mgl64.Vec3) float64 {
	var gap mgl64.Vec3
	for axis := range gap {
		gap[axis] = max(0, low[axis], -high[axis])
	}
	return gap.Len()
}

// transformBox returns the axis-aligned box round a transformed one.
func transformBox(m *mgl64.Mat4, low, high mgl64.Vec3) (newLow, newHigh mgl64.Vec3) {
	for row := range 3 {
		newLow[row], newHigh[row] = m.At(row, 3), m.At(row, 3)
		for axis := range 3 {
			a, b := m.At(row, axis)*low[axis], m.At(row, axis)*high[axis]
			newLow[row] += min(a, b)
			newHigh[row] += max(a, b)
		}
	}
	return newLow, newHigh
}

// around is the box that holds a ball.
func around(centre mgl64.Vec3, radius float64) (low, high mgl64.Vec3) {
	corner := mgl64.Vec3{radius, radius, radius}
	return centre.Sub(corner), centre.Add(corner)
}
