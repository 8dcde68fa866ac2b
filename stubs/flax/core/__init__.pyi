from flax.core.frozen_dict import freeze, pop, unfreeze
