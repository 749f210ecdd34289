// Package viewer shows a running world in a window, and turns keys and the
// mouse into its input. It is the only package that imports Ebitengine, which
// it uses for the window alone: world/render makes the picture. It knows
// nothing of nodes or scripts, and never waits for one.
package viewer
