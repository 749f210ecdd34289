// Package viewer shows a running world in a window, plays its sounds, and turns
// keys, the mouse and gamepads into its input. It is the only package that
// imports Ebitengine, which it uses for the window alone: world/render makes the
// picture and package mixer the sound. It knows nothing of nodes or scripts, and
// never waits for one.
//
// The controls, the chat, the clock and the governor are pure: they are given the time and
// the state of the devices, and are tested without a window.
package viewer
