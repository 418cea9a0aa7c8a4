package typeinfo

import (
	"reflect"
	"strings"
)

// This file knows the private fields of other modules that need what a tag would say. A game cannot tag them.

const vectorPath = "github.com/hajimehoshi/ebiten/v2/vector"

// isDrawingState reports whether drawing alone changes f, so that peers differ in it. That is so for the
// caches of a vector.Path, and for the options that a sprite library reuses for each call of DrawImage.
func isDrawingState(f reflect.StructField) bool {
	if f.PkgPath == vectorPath {
		return f.Name == "flatPaths" || f.Name == "opsBuf"
	}
	return !f.IsExported() && f.Type.Kind() == reflect.Pointer &&
		IsEbitengine(f.Type.Elem().PkgPath()) && strings.HasSuffix(f.Type.Elem().Name(), "Options")
}

// needsCleanCapacity reports whether the owner of the slice f trusts that nothing has used its spare capacity.
// A strings.Builder would overwrite the strings that it has returned, and a vector.Path would draw old lines again.
func needsCleanCapacity(f reflect.StructField) bool {
	return f.PkgPath == "strings" && f.Name == "buf" || f.PkgPath == vectorPath && f.Name == "subPaths"
}

// IsUniqueValue reports whether f is the pointer inside a unique.Handle. What it points to never changes.
func (f *Field) IsUniqueValue() bool {
	return f.PrivateTo == "unique" && f.Type.Kind == reflect.Pointer
}

// IsEnginesPlainData reports whether f is a private part of one of Ebitengine's plain values: a vector.Path or a ColorM.
func (f *Field) IsEnginesPlainData() bool {
	return f.PrivateTo == vectorPath || IsEbitengine(f.PrivateTo) && f.Type.Go.Name() == "ColorM"
}

// IsChipmunksPool reports whether f is the pool of a Chipmunk Space or SpaceHash, which only that space uses.
func (f *Field) IsChipmunksPool() bool {
	return f.Type.IsPool() && strings.HasPrefix(f.PrivateTo+"/", "github.com/jakecoffman/cp/")
}
