"""Loading one module's state into another."""

from real_runs import agrees


def test_the_parameters_of_two_modules_must_agree():
    errors = agrees("""
        def net(width):
            return nn.Sequential(nn.Linear(4, width), nn.ReLU(), nn.Linear(width, 2))
        net(8).load_state_dict(net(8).state_dict())
        net(8).load_state_dict(net(6).state_dict())  # E: shape-mismatch
        nn.Conv1d(2, 3, 1).load_state_dict(nn.Linear(2, 3).state_dict())  # E: shape-mismatch
    """)
    assert errors[0].message == (
        "load_state_dict expects 0.weight to be Tensor[float32, 8, 4], got Tensor[float32, 6, 4]"
    )


def test_a_state_that_may_be_edited_is_not_compared():
    agrees("""
        def widen(state):
            state["weight"] = torch.zeros(2, 5)
            return state
        state = nn.Linear(4, 2).state_dict()
        widen(state)
        nn.Linear(5, 2).load_state_dict(state)
        nn.Linear(5, 2).load_state_dict(widen(nn.Linear(4, 2).state_dict()))
        hooked = nn.Linear(4, 2)
        hooked._register_state_dict_hook(lambda module, state, *rest: widen(state))
        nn.Linear(5, 2).load_state_dict(hooked.state_dict())
        class Widening(nn.Linear):
            def load_state_dict(self, state):
                return super().load_state_dict(widen(state))
        Widening(5, 2).load_state_dict(nn.Linear(4, 2).state_dict())
        nn.LazyLinear(2).load_state_dict(nn.Linear(4, 2).state_dict())
    """)


def test_extra_state_may_replace_an_attribute_of_the_class():
    agrees("""
        class Counting(nn.Module):
            count = 4
            def get_extra_state(self):
                return 6
            def set_extra_state(self, state):
                self.count = state
        module = Counting()
        module.load_state_dict(Counting().state_dict())
        torch.ones(module.count) @ torch.ones(6)
    """)
