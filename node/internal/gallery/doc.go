// Package gallery keeps the decoded models and textures of one namespace. Each
// is loaded once and shared; one that is missing or broken is reported once
// and has a stand-in. The package knows nothing of scripts or scenes, nor
// whether its files are on a disk or on the mesh.
package gallery
