"""Restore the weights of a subclassed model."""

import numpy as np

try:
    from tensorflow import keras
except ImportError:  # Keras 3 on JAX or PyTorch
    import keras


class Critic(keras.Model):
    def __init__(self, initializer):
        super().__init__(name="critic")
        self.value = keras.layers.Dense(1, kernel_initializer=initializer, name="value")

    def call(self, states):
        return self.value(states)


states = np.ones((1, 3), "float32")
trained = Critic("ones")
trained(states)
path = "critic.weights.h5" if hasattr(keras, "ops") else "critic.h5"  # Keras 3 or 2
trained.save_weights(path)

restored = Critic("zeros")
restored.load_weights(path)  # mistake here  # fails here

np.testing.assert_allclose(restored.predict_on_batch(states), [[3.0]])
