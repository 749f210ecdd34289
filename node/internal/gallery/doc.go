// Package gallery keeps the decoded assets of one namespace: models, textures,
// colliders, height maps, sounds, fonts and VRML scenes. Each is loaded once,
// nearest first, and shared; loaded again when a newer release changes its
// files; and freed a while after its last hold is released. One that is missing
// or broken is reported once. The package knows nothing of scripts or of what
// they build, nor whether its files are on a disk or on the mesh.
package gallery
