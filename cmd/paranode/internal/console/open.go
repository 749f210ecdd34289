package console

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
)

// Open shows url in the user's browser. The usual libraries wait for the program
// that they start, which may be the browser itself.
func Open(url string) error {
	command := []string{"xdg-open"}
	switch chosen := os.Getenv("BROWSER"); {
	case chosen != "" && onPath(chosen):
		command = []string{chosen}
	case runtime.GOOS == "darwin":
		command = []string{"open"}
	case runtime.GOOS == "windows":
		command = []string{"rundll32", "url.dll,FileProtocolHandler"}
	case os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "":
		return errors.New("there is no display")
	}
	opener := exec.Command(command[0], append(command[1:], url)...)
	if err := opener.Start(); err != nil {
		return err
	}
	return opener.Process.Release()
}

func onPath(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}
