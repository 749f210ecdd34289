package viewer

import "github.com/ebitengine/purego"

// hushDrivers keeps ALSA, and JACK beneath it, from writing dozens of lines to
// stderr while they look for a device.
func hushDrivers() {
	// Any C function that ignores its arguments and does nothing serves as a handler.
	ignore, err := purego.Dlsym(purego.RTLD_DEFAULT, "getpid")
	if err != nil {
		return
	}
	for name, setter := range map[string]string{"libasound.so.2": "snd_lib_error_set_handler", "libjack.so.0": "jack_set_error_function"} {
		library, err := purego.Dlopen(name, purego.RTLD_LAZY)
		if err != nil {
			continue
		}
		if set, err := purego.Dlsym(library, setter); err == nil {
			purego.SyscallN(set, ignore)
		}
	}
}
