package gallery

import "paranode/assets/vrml"

// decodeScene decodes a VRML or X3D file with its sensors and routes.
func decodeScene(data []byte, open func(string) ([]byte, error)) (*vrml.Scene, error) {
	return vrml.DecodeScene(data, open)
}
