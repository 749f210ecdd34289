package graph

import (
	"strings"
	"sync"

	"paranode/assets/vrml/internal/syntax"
)

// Role is the part that a type of node plays.
type Role uint8

// The roles.
const (
	Inert Role = iota // is not shown, and does nothing
	Unsupported
	Holder // is the interface of a PROTO instance
	Group
	Transform
	Shape
	ShapePart // is anything below a Shape
	Light
	Backdrop // says how the whole scene is seen
	Viewpoint
	Sensor
	Interpolator
	Logic
)

// HolderType is what a script calls a Holder. Its fields' names are "kind name".
const HolderType = "Fields"

// Fields that several types share. Each is "kind name default".
const (
	group     = "MFNode children; SFBool visible 1;"
	transform = group + "SFVec3f translation; SFRotation rotation 0 0 1 0; SFVec3f scale 1 1 1; SFRotation scaleOrientation 0 0 1 0; SFVec3f center;"
	solid     = "SFBool solid 1;"
	faces     = solid + "SFBool ccw 1; SFNode color; SFNode normal; SFNode texCoord; SFBool colorPerVertex 1; SFBool normalPerVertex 1;"
	set       = faces + "SFNode coord;"
	flat      = "SFBool solid;"
	texture   = "SFBool repeatS 1; SFBool repeatT 1;"
	light     = "SFBool on 1; SFColor color 1 1 1; SFFloat intensity 1; SFFloat ambientIntensity; SFBool global;"
	lamp      = light + "SFVec3f location; SFFloat radius 100; SFVec3f attenuation 1 0 0;"
	bindable  = "SFBool set_bind; SFBool isBound; SFTime bindTime;"
	sensor    = "SFBool enabled 1; SFBool isActive; SFString description;"
	keyed     = "SFFloat set_fraction; MFFloat key;"
)

var schema = []struct {
	names     string
	role      Role
	container string
	fields    string
}{
	{"Group StaticGroup CADAssembly CADLayer HAnimSegment", Group, "", group},
	{"CADFace", Group, "", "SFNode shape; SFBool visible 1"},
	{"Anchor", Group, "", group + "MFString url; SFString description; MFString parameter"},
	{"Billboard", Group, "", group + "SFVec3f axisOfRotation 0 1 0"},
	{"Collision", Group, "", group + "SFBool collide 1; SFNode proxy"},
	{"Inline", Group, "", group + "MFString url; SFBool load 1"},
	{"LOD", Group, "", group + "SFVec3f center; MFFloat range; SFBool forceTransitions"},
	{"Switch", Group, "", group + "SFInt32 whichChoice -1"},
	{"Transform CADPart HAnimJoint HAnimSite", Transform, "", transform},
	{"Shape", Shape, "", "SFNode appearance; SFNode geometry; SFBool visible 1"},

	{"Appearance", ShapePart, "appearance", "SFNode material; SFNode texture; SFNode textureTransform"},
	{"Material", ShapePart, "material", "SFColor diffuseColor .8 .8 .8; SFColor emissiveColor; SFFloat transparency; " +
		"SFFloat ambientIntensity .2; SFColor specularColor; SFFloat shininess .2"},
	{"UnlitMaterial", ShapePart, "material", "SFColor emissiveColor 1 1 1; SFFloat transparency"},
	{"ImageTexture", ShapePart, "texture", texture + "MFString url"},
	{"PixelTexture", ShapePart, "texture", texture + "SFImage image 0 0 0"},
	{"TextureTransform", ShapePart, "textureTransform", "SFVec2f translation; SFFloat rotation; SFVec2f scale 1 1; SFVec2f center"},
	{"Coordinate CoordinateDouble", ShapePart, "coord", "MFVec3f point"},
	{"Normal", ShapePart, "normal", "MFVec3f vector"},
	{"Color", ShapePart, "color", "MFColor color"},
	{"ColorRGBA", ShapePart, "color", "MFColorRGBA color"},
	{"TextureCoordinate", ShapePart, "texCoord", "MFVec2f point"},
	{"FontStyle", ShapePart, "fontStyle", `MFString family "SERIF"; SFString style "PLAIN"; MFString justify "BEGIN"; SFFloat size 1; ` +
		"SFFloat spacing 1; SFBool horizontal 1; SFBool leftToRight 1; SFBool topToBottom 1; SFString language"},

	{"Box", ShapePart, "geometry", solid + "SFVec3f size 2 2 2"},
	{"Sphere", ShapePart, "geometry", solid + "SFFloat radius 1"},
	{"Cone", ShapePart, "geometry", solid + "SFFloat bottomRadius 1; SFFloat height 2; SFBool side 1; SFBool bottom 1"},
	{"Cylinder", ShapePart, "geometry", solid + "SFFloat radius 1; SFFloat height 2; SFBool side 1; SFBool bottom 1; SFBool top 1"},
	{"Rectangle2D", ShapePart, "geometry", flat + "SFVec2f size 2 2"},
	{"Disk2D", ShapePart, "geometry", flat + "SFFloat innerRadius; SFFloat outerRadius 1"},
	{"Text", ShapePart, "geometry", flat + "MFString string; SFNode fontStyle; MFFloat length; SFFloat maxExtent"},
	{"IndexedFaceSet", ShapePart, "geometry", set + "SFBool convex 1; SFFloat creaseAngle; " +
		"MFInt32 coordIndex; MFInt32 colorIndex; MFInt32 normalIndex; MFInt32 texCoordIndex"},
	{"IndexedTriangleSet IndexedTriangleStripSet IndexedTriangleFanSet IndexedQuadSet", ShapePart, "geometry", set + "MFInt32 index"},
	{"TriangleSet QuadSet", ShapePart, "geometry", set},
	{"TriangleStripSet", ShapePart, "geometry", set + "MFInt32 stripCount"},
	{"TriangleFanSet", ShapePart, "geometry", set + "MFInt32 fanCount"},
	{"ElevationGrid", ShapePart, "geometry", faces + "SFFloat creaseAngle; MFFloat height; " +
		"SFInt32 xDimension; SFInt32 zDimension; SFFloat xSpacing 1; SFFloat zSpacing 1"},
	{"Extrusion", ShapePart, "geometry", solid + "SFBool ccw 1; SFBool convex 1; SFFloat creaseAngle; SFBool beginCap 1; SFBool endCap 1; " +
		"MFVec2f crossSection 1 1 1 -1 -1 -1 -1 1 1 1; MFVec3f spine 0 0 0 0 1 0; MFVec2f scale 1 1; MFRotation orientation 0 0 1 0"},

	{"PointLight", Light, "", lamp},
	{"SpotLight", Light, "", lamp + "SFVec3f direction 0 0 -1; SFFloat beamWidth 1.570796; SFFloat cutOffAngle .785398"},
	{"DirectionalLight", Backdrop, "", light + "SFVec3f direction 0 0 -1"},
	{"Background", Backdrop, "", bindable + "MFColor skyColor 0 0 0; MFFloat skyAngle"},
	{"Fog", Backdrop, "", bindable + `SFColor color 1 1 1; SFFloat visibilityRange; SFString fogType "LINEAR"`},
	{"NavigationInfo", Backdrop, "", bindable + "MFString type; MFFloat avatarSize .25 1.6 .75; SFFloat speed 1; " +
		"SFFloat visibilityLimit; SFBool headlight 1"},
	{"Viewpoint", Viewpoint, "", bindable + "SFVec3f position 0 0 10; SFRotation orientation 0 0 1 0; SFFloat fieldOfView .785398; " +
		"SFString description; SFBool jump 1; SFVec3f centerOfRotation"},
	{"WorldInfo", Inert, "", "SFString title; MFString info"},

	{"TouchSensor", Sensor, "", sensor + "SFBool isOver; SFTime touchTime; SFVec3f hitPoint_changed"},
	{"ProximitySensor", Sensor, "", sensor + "SFVec3f center; SFVec3f size; SFTime enterTime; SFTime exitTime; " +
		"SFVec3f position_changed; SFRotation orientation_changed 0 0 1 0"},
	{"TimeSensor", Sensor, "", sensor + "SFTime cycleInterval 1; SFBool loop; SFTime startTime; SFTime stopTime; SFTime pauseTime; " +
		"SFTime resumeTime; SFBool isPaused; SFTime cycleTime; SFTime time; SFTime elapsedTime; SFFloat fraction_changed"},

	{"ScalarInterpolator", Interpolator, "", keyed + "MFFloat keyValue; SFFloat value_changed"},
	{"PositionInterpolator", Interpolator, "", keyed + "MFVec3f keyValue; SFVec3f value_changed"},
	{"PositionInterpolator2D", Interpolator, "", keyed + "MFVec2f keyValue; SFVec2f value_changed"},
	{"OrientationInterpolator", Interpolator, "", keyed + "MFRotation keyValue; SFRotation value_changed 0 0 1 0"},
	{"ColorInterpolator", Interpolator, "", keyed + "MFColor keyValue; SFColor value_changed"},
	{"CoordinateInterpolator NormalInterpolator", Interpolator, "", keyed + "MFVec3f keyValue; MFVec3f value_changed"},
	{"CoordinateInterpolator2D", Interpolator, "", keyed + "MFVec2f keyValue; MFVec2f value_changed"},
	{"BooleanSequencer", Interpolator, "", keyed + "MFBool keyValue; SFBool value_changed"},
	{"IntegerSequencer", Interpolator, "", keyed + "MFInt32 keyValue; SFInt32 value_changed"},

	{"BooleanFilter", Logic, "", "SFBool set_boolean; SFBool inputTrue; SFBool inputFalse; SFBool inputNegate"},
	{"BooleanToggle", Logic, "", "SFBool set_boolean; SFBool toggle"},
	{"BooleanTrigger", Logic, "", "SFTime set_triggerTime; SFBool triggerTrue"},
	{"IntegerTrigger", Logic, "", "SFBool set_boolean; SFInt32 integerKey -1; SFInt32 triggerValue"},
	{"TimeTrigger", Logic, "", "SFBool set_boolean; SFTime triggerTime"},
}

// remarks are the fields of any node that change nothing in the picture.
var remarks = strings.Fields("metadata bboxCenter bboxSize bboxDisplay class id style name description retainUserOffsets transitionType transitionTime")

var types = sync.OnceValue(func() map[string]*Type {
	all := map[string]*Type{}
	for _, row := range schema {
		fields := map[string]*Field{}
		for declaration := range strings.SplitSeq(strings.TrimSuffix(row.fields, ";"), ";") {
			f := declare(declaration)
			fields[f.Name] = f
		}
		for name := range strings.FieldsSeq(row.names) {
			all[name] = &Type{Name: name, Role: row.role, Container: row.container, fields: fields}
		}
	}
	return all
})

func declare(declaration string) *Field {
	words := strings.Fields(declaration)
	kind, err := kindNamed(words[0])
	f := &Field{Name: words[1], Kind: kind, Default: kind.zero()}
	if err == nil && len(words) > 2 {
		given := syntax.Field{Strings: []string{strings.Join(words[2:], " ")}}
		err = syntax.NewParser(nil).ReadRaw(&given, kind.Base == Textual)
		f.Default = Value{Numbers: given.Numbers, Strings: given.Strings}
	}
	if err != nil {
		panic(err)
	}
	return f
}

// ContainerIn is the field of a parent that a node goes in if it does not say.
func (n *Node) ContainerIn(parent *Type) string {
	switch {
	case n.Type.Container != "":
		return n.Type.Container
	case parent.Name == "CADFace":
		return "shape"
	}
	return "children"
}

// Default is a node of a built-in type with no field set, and in no graph.
func Default(name string) *Node { return &Node{Type: types()[name]} }
