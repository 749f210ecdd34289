// Package flat is the geometry of the simulation: a circle sliding among
// boxes, and rays meeting boxes and triangles. It knows nothing of objects,
// scenes or time. Its plane is the ground seen from above: a Vec2 is (x, z).
package flat
