// Package gallery keeps the decoded assets of one namespace: models, textures,
// colliders and height maps. Each is loaded once and shared, loaded again when
// a newer release changes its files, and freed a while after its last hold is
// released. One that is missing or broken is reported once. The package knows
// nothing of scripts or scenes, nor whether its files are on a disk or on the
// mesh.
package gallery
