package transport

import (
	"fmt"
	"net"
	"strconv"
)

// portTries are enough to find a port that is free for both TCP and UDP.
const portTries = 16

// choosePort finds a free port. libp2p cannot, since it would share one with a second node.
func choosePort(cfg Config) (port int, err error) {
	if cfg.Port != 0 {
		if port, err = tryPort(cfg.Port, cfg.Local); err != nil {
			return 0, fmt.Errorf("%w: stop what uses port %d, or give another with --port", err, cfg.Port)
		}
		return port, nil
	}
	port, err = tryPort(cfg.LastPort, cfg.Local)
	for try := 0; err != nil && try < portTries; try++ {
		port, err = tryPort(0, cfg.Local)
	}
	return port, err
}

func tryPort(port int, local bool) (int, error) {
	ip := ""
	if local {
		ip = "127.0.0.1"
	}
	stream, err := net.Listen("tcp", net.JoinHostPort(ip, strconv.Itoa(port)))
	if err != nil {
		return 0, err
	}
	defer stream.Close()
	if port = stream.Addr().(*net.TCPAddr).Port; local {
		return port, nil
	}
	packets, err := net.ListenPacket("udp", net.JoinHostPort(ip, strconv.Itoa(port)))
	if err != nil {
		return 0, err
	}
	return port, packets.Close()
}
