package transport

import (
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator/core"
	"github.com/vektah/gqlparser/v2/validator/rules"
)

// validationRules are the specification's, and one against values that gqlgen would panic on.
func validationRules() *rules.Rules {
	all := rules.NewDefaultRules()
	all.AddRule("UsableValues", func(observers *core.Events, addError core.AddErrFunc) {
		observers.OnValue(func(_ *core.Walker, value *ast.Value) {
			switch value.Kind {
			case ast.IntValue, ast.FloatValue:
				if _, err := value.Value(nil); err != nil {
					addError(core.Message("The number %s is out of range.", value.Raw), core.At(value.Position))
				}
			case ast.Variable:
				refuseNull(value)
			}
		})
	})
	return all
}

// refuseNull tightens the type of a variable that only its default lets into a required position.
func refuseNull(use *ast.Value) {
	variable := use.VariableDefinition
	if variable == nil || variable.DefaultValue == nil || variable.DefaultValue.Kind == ast.NullValue {
		return
	}
	if use.ExpectedType != nil && use.ExpectedType.NonNull {
		variable.Type.NonNull = true
	}
}
