// Package viewer shows a running world in a window, plays its sounds, and turns
// keys, the mouse and gamepads into its input. It is the only package that
// imports Ebitengine, which it uses for the window alone: world/render makes the
// picture and package mixer the sound. It knows nothing of nodes or scripts, and
// never waits for one.
//
// Only viewer.go, window.go, devices.go and speaker.go touch the machine. The
// rest is given the time and the state of the devices, and is tested without them.
package viewer
