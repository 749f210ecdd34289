package vrml

import (
	"errors"
	"math"
	"testing"
)

func FuzzClassic(f *testing.F) {
	fuzz(f, header+`PROTO P [ exposedField SFVec3f at 0 0 0 field MFNode in [] eventIn SFFloat go ] {
		DEF T Transform { translation IS at scale 1 -2 1 children IS in }
		DEF O OrientationInterpolator { set_fraction IS go key [0 1] keyValue [0 1 0 0 1 0 0 3] } ROUTE O.value_changed TO T.rotation }
		DEF A P { in [ DEF S TouchSensor {} Shape { geometry Extrusion { spine [0 0 0 0 1 0 1 1 0] creaseAngle 1 } } ] }
		DEF C TimeSensor { loop TRUE } ROUTE C.fraction_changed TO A.go ROUTE S.touchTime TO C.stopTime`,
		header+`Anchor { url ["#V" "a.wrl"] children Billboard { children Shape { geometry Text { string "Hi" fontStyle FontStyle { size 2 } }
		appearance Appearance { texture PixelTexture { image 1 2 4 0xff 3 } textureTransform TextureTransform { rotation 1 } } } } }
		DEF V Viewpoint {} Inline { url "self" } EXTERNPROTO E [] "self#E" E {} SpotLight { attenuation 1 1 1 } Background { skyAngle 1 skyColor [0 0 0 1 1 1] }`,
		header+`Switch { whichChoice 0 choice Shape { geometry IndexedFaceSet { coord DEF C Coordinate { point [0 0 0 1 0 0 0 1 0 1 1 1] }
		coordIndex [0 1 2 3 -1 2 1 0] color Color { color 1 0 0 } normal Normal { vector 0 0 1 } } } } DEF P ProximitySensor { size 9 9 9 }
		Shape { geometry ElevationGrid { xDimension 2 zDimension 2 height [0 1 2 3] } } ROUTE P.position_changed TO C.point`)
}

func FuzzXML(f *testing.F) {
	fuzz(f, xml(`<ProtoDeclare name="P"><ProtoInterface><field name="c" type="SFColor" accessType="inputOutput" value="1 0 0"/></ProtoInterface>
		<ProtoBody><Shape><Appearance><Material><IS><connect nodeField="diffuseColor" protoField="c"/></IS></Material></Appearance><Cone/></Shape></ProtoBody>
		</ProtoDeclare><ProtoInstance name="P" DEF="A"><fieldValue name="c" value="0 1 0"/></ProtoInstance><Group USE="A"/>
		<TimeSensor DEF="T" loop="true"/><ColorInterpolator DEF="I" key="0 1" keyValue="1 0 0 0 0 1"/>
		<ROUTE fromNode="T" fromField="fraction_changed" toNode="I" toField="set_fraction"/><ROUTE fromNode="I" fromField="value_changed" toNode="A" toField="c"/>`),
		xml(`<Collision><Shape containerField="proxy"><TriangleStripSet stripCount="4"><Coordinate point="0 0 0,1 0 0,0 1 0,1 1 0"/></TriangleStripSet></Shape>
		</Collision><ExternProtoDeclare name="E" url='"self#E"'/><ProtoInstance name="E"/><Inline url="self"/><Shape><Disk2D innerRadius=".5"/></Shape>`))
}

// fuzz checks that whatever decodes can be drawn, run, clicked and written.
func fuzz(f *testing.F, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		open := func(string) ([]byte, error) { return append([]byte(header), data...), nil }
		m, err := Decode(data, open)
		if err != nil {
			return
		}
		for _, part := range m.Parts {
			mesh := part.Mesh
			for _, count := range []int{len(mesh.Normals), len(mesh.UVs), len(mesh.Colors)} {
				if count != 0 && count != len(mesh.Positions) {
					t.Fatalf("%d attributes for %d positions", count, len(mesh.Positions))
				}
			}
		}
		if _, _, err := ToLua(data, open, ".", func(reference string) string { return reference }, 1<<20); err != nil && !errors.Is(err, ErrTooLong) {
			t.Fatal(err)
		}
		scene, _ := DecodeScene(data, open)
		r := &running{Run: scene.Start(nil), t: t, viewer: Viewer{Present: true, Eye: [3]float64{1, 2, 3}}}
		r.Enter("")
		for _, seconds := range []float64{0, 0.3, 1.7} {
			for _, p := range r.at(seconds).pieces {
				if pose := p.Pose; math.IsNaN(pose.Position[0] + pose.Scale[0] + pose.Rotation[0]) {
					t.Fatalf("a piece is at %v", pose)
				}
				r.Click(p, [3]float64{})
			}
			r.Sky()
		}
	})
}
