//go:build !linux

package viewer

func hushDrivers() {}
