//go:build unix

package main

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// A pipe that stays open stands for a file that takes long to decode.
func TestOneSignalStopsInspectAndConvert(t *testing.T) {
	for command, signal := range map[string]os.Signal{"inspect": os.Interrupt, "convert": syscall.SIGTERM} {
		file := filepath.Join(t.TempDir(), "slow.wrl")
		if err := syscall.Mkfifo(file, 0o600); err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), scriptPatience/4)
		defer cancel()
		var said bytes.Buffer
		cmd := exec.CommandContext(ctx, "paranode", command, file)
		cmd.Stderr = &said
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		pipe, err := os.OpenFile(file, os.O_WRONLY, 0) // which waits for the reader
		if err != nil {
			t.Fatal(err)
		}
		defer pipe.Close()
		if err := cmd.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != exitFailed || !strings.Contains(said.String(), "interrupted") {
			t.Errorf("%s ends with %v, and says %q", command, err, &said)
		}
	}
}
