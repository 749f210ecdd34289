package main

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"paranode/node"
	"paranode/testnet"
)

// The jet is 100 m east of 0° N, 0° E and 50 m up, and faces north-east.
const rangeWorld = `
jet = ParaScene.CreateMeshPhysicsObject("jet", "builtin:box")
jet:SetPosition(100, 50, 0)
jet:SetFacing(math.pi / 4)
jet:SetField("dis", {type = "1.2.225.1.3", force = 1, marking = "Blue 1", damage = 1})
jet:SetGlobal(true)
ParaScene.Attach(jet)
ParaWorld.onappear = function()
  local target = ParaScene.GetObject(msg.object)
  local shot = ParaDIS.Fire(jet, {target = target, munition = "2.1.225.2", velocity = {300, 0, 0}})
  ParaDIS.Detonate(jet, {target = target, munition = "2.1.225.2", shot = shot, position = {7, 8, 9}})
  ParaDIS.Collide(jet, {target = target, mass = 1250})
end`

// capture is a pcap file of raw IPv4 packets to UDP port 3000.
func capture(datagrams [][]byte) []byte {
	le := binary.LittleEndian
	file, _ := binary.Append(nil, le, []uint32{0xa1b2c3d4, 4<<16 | 2, 0, 0, 1 << 16, 228})
	for _, data := range datagrams {
		size := uint16(28 + len(data))
		file, _ = binary.Append(file, le, []uint32{0, 0, uint32(size), uint32(size)})
		file, _ = binary.Append(file, binary.BigEndian, []uint16{0x4500, size, 0, 0, 64<<8 | 17, 0, 0x7f00, 1, 0x7f00, 1, 3000, 3000, size - 20, 0})
		file = append(file, data...)
	}
	return file
}

func TestTheGatewayCountsWhatItSkipsAndTsharkReadsWhatItSends(t *testing.T) {
	tshark, err := exec.LookPath("tshark")
	if err != nil {
		t.Skip("tshark is not installed")
	}
	for _, version := range []string{"6", "7"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			file := filepath.Join(t.TempDir(), "sent.pcap")
			if err := os.WriteFile(file, capture(exchangePDUs(t, version)), 0o600); err != nil {
				t.Fatal(err)
			}
			wantDissected(t, tshark, file, version)
		})
	}
}

// exchangePDUs runs the command on a node other than the host, and gives all that it sent.
func exchangePDUs(t *testing.T, version string) (sent [][]byte) {
	check := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	check(os.WriteFile(filepath.Join(dir, "paranode.toml"), []byte("gateways = ['*']\n[groups.range]\nfiles = ['range.npl']\nmain = 'range.npl'"), 0o600))
	check(os.WriteFile(filepath.Join(dir, "range.npl"), []byte(rangeWorld), 0o600))
	mesh, err := testnet.Start(t.Context(), 1)
	check(err)
	defer mesh.Close()
	published, err := mesh.Nodes()[0].Publish(t.Context(), dir, node.PublishOptions{})
	check(err)
	exercise, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	check(err)
	defer exercise.Close()

	cmd := exec.CommandContext(t.Context(), "paranode", "dis", published.Link, "--local", "--json", "--home", t.TempDir(), "--dis-version", version,
		"--listen", "127.0.0.1:0", "--send", exercise.LocalAddr().String(), "--site", "8", "--application", "9", "--exercise", "3")
	var remarks strings.Builder
	cmd.Stderr = &remarks
	out, err := cmd.StdoutPipe()
	check(err)
	check(cmd.Start())
	lines, status := json.NewDecoder(bufio.NewReader(out)), node.DISStatus{}
	check(lines.Decode(&status))
	gateway, err := net.ResolveUDPAddr("udp4", status.Listen)
	check(err)

	// 1:2:3 of exercise 3 is at the centre of the Earth.
	state := append([]byte{6, 3, 1, 1, 0, 0, 0, 0, 0, 144, 0, 0, 0, 1, 0, 2, 0, 3}, make([]byte, 126)...)
	signal, elsewhere := slices.Clone(state), slices.Clone(state)
	signal[2], elsewhere[1] = 26, 4
	for _, datagram := range [][]byte{[]byte("not DIS at all"), state[:100], slices.Concat(signal, elsewhere, state)} {
		_, err := exercise.WriteToUDP(datagram, gateway)
		check(err)
	}
	receiveUntil := func(last func(pdu []byte) bool) {
		check(exercise.SetReadDeadline(time.Now().Add(scriptPatience)))
		for len(sent) == 0 || !last(sent[len(sent)-1]) {
			datagram := make([]byte, 2048)
			n, err := exercise.Read(datagram)
			check(err)
			sent = append(sent, datagram[:n])
		}
	}
	receiveUntil(func(pdu []byte) bool { return pdu[2] == 4 })
	check(cmd.Process.Signal(syscall.SIGTERM))
	receiveUntil(func(pdu []byte) bool { return pdu[2] == 1 && pdu[85]&0x80 != 0 })
	for lines.More() {
		check(lines.Decode(&status))
	}
	check(cmd.Wait())
	if status.Received != 1 || status.Unknown != 1 || status.Malformed != 2 || status.OtherExercise != 1 || status.Sent != int64(len(sent)) {
		t.Errorf("after sending %d it says %+v", len(sent), status)
	}
	for _, want := range []string{exercise.LocalAddr().String() + " sent a malformed PDU", "PDU type 26 is not bridged", "see --exercise", "6378 km from the origin"} {
		if !strings.Contains(remarks.String(), want) {
			t.Errorf("it did not say %q:\n%s", want, &remarks)
		}
	}
	return sent
}

func wantDissected(t *testing.T, tshark, file, version string) {
	out, err := exec.CommandContext(t.Context(), tshark, "-n", "-r", file, "-O", "dis").Output()
	if err != nil || strings.Contains(string(out), "Malformed") {
		t.Fatalf("%v\n%s", err, out)
	}
	frames := strings.Split(strings.Join(strings.Fields(string(out)), " "), "Distributed Interactive Simulation")[1:]
	// Facing north-east on the level at 0° N, 0° E is a psi of 90° and a theta of -45°.
	jet := []string{
		"Exercise ID: 3", "Site: 8 Entity ID Application: 9", "Force ID: 1 ", "(1:2:225:1:3:0:0)", "Marking: Blue 1",
		"X: 6378187 Y: 100 Z: ", fmt.Sprintf("Psi: %.4f", math.Pi/2), "Theta: -0.785398", "Phi: -1.5708", "DRM(R, V, W)",
	}
	target := "Site: 1 Entity ID Application: 2 Entity ID Entity: 3"
	for kind, fields := range map[string][]string{
		"Entity State (1)": jet,
		"Fire (2)":         {target, "X: 6378187 Y: 100 Z: ", "Y: 300 Z: ", "(2:1:225:2:0:0:0)", "Number: 1 "},
		"Detonation (3)":   {target, "X: 6378145 Y: 7 Z: -9", "Entity impact (1)", "Number: 1 "},
		"Collision (4)":    {target, "Mass: 1250", "Number: 2 "},
	} {
		at := slices.IndexFunc(frames, func(frame string) bool { return strings.Contains(frame, "PDU type: "+kind) })
		if at < 0 {
			t.Fatalf("no %s in\n%s", kind, out)
		}
		for _, field := range append(fields, map[string]string{"6": "1998 (6)", "7": "2012 (7)"}[version]) {
			if !strings.Contains(frames[at], field) {
				t.Errorf("no %q in %s", field, frames[at])
			}
		}
	}
}
