package lua

import glua "github.com/yuin/gopher-lua"

// passContextToCoroutines has each coroutine of state run under the context of whoever
// resumes it. In gopher-lua a coroutine keeps the context under which it was made, so it
// would die of an old deadline, or never meet a new one.
//
// The functions are changed in place, since a script may already have them in variables.
func passContextToCoroutines(state *glua.LState) {
	library, ok := state.GetGlobal(glua.CoroutineLibName).(*glua.LTable)
	if !ok {
		return
	}
	if resume, ok := library.RawGetString("resume").(*glua.LFunction); ok && resume.IsG {
		passContext(resume, 1)
	}
	if wrap, ok := library.RawGetString("wrap").(*glua.LFunction); ok && wrap.IsG {
		plain := wrap.GFunction
		wrap.GFunction = func(l *glua.LState) int {
			results := plain(l)
			if resume, ok := l.Get(-1).(*glua.LFunction); ok && resume.IsG {
				passContext(resume, glua.UpvalueIndex(1))
			}
			return results
		}
	}
}

// passContext changes resume, which finds its coroutine at that index of the stack.
func passContext(resume *glua.LFunction, index int) {
	plain := resume.GFunction
	resume.GFunction = func(l *glua.LState) int {
		if coroutine, ok := l.Get(index).(*glua.LState); ok {
			if ctx := l.Context(); ctx != nil {
				coroutine.SetContext(ctx)
			} else {
				coroutine.RemoveContext()
			}
		}
		return plain(l)
	}
}
