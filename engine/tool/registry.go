package tool

// All returns each tool with its default settings, in the palette's order.
func All() []Tool {
	return []Tool{
		&Input{}, &TextInput{}, &Output{},
		&ObjectInput{}, &ObjectOutput{}, &Connect{}, &StreamIn{}, &StreamOut{}, &Write{},
		&Select{}, &Filter{}, &Formula{}, &Sort{}, &Unique{}, &Sample{}, &RecordID{}, &Cleanse{}, &GenerateRows{},
		&TextToColumns{}, &RegEx{},
		&Join{}, &Union{}, &AppendFields{},
		&Summarize{}, &Window{}, &CrossTab{}, &Transpose{},
		&SQL{}, &Expect{}, &Placeholder{},
	}
}

// New returns the tool that has an ID, with its default settings.
func New(id string) (Tool, bool) {
	for _, t := range All() {
		if t.Spec().ID == id {
			return t, true
		}
	}
	return nil, false
}
