// Package collide moves an upright cylinder among boxes, cylinders, meshes and
// terrain. It knows nothing of objects, time or speed.
//
// The cylinder's legs, up to its step height, touch nothing: they find the
// floor. The rest is swept, sideways against the outlines of whatever is at its
// height, and up or down against the highest and lowest points within its
// circle. Every sweep tests its whole path, so nothing is ever skipped.
package collide
