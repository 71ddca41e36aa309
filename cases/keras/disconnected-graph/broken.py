"""Build a functional model that scores a house by its rooms and its location."""

import numpy as np

try:
    from tensorflow import keras
except ImportError:  # Keras 3 on JAX or PyTorch
    import keras

rooms = keras.Input((3,), name="rooms")
location = keras.Input((2,), name="location")
joined = keras.layers.Concatenate(name="joined")([rooms, location])
price = keras.layers.Dense(1, kernel_initializer="ones", name="price")(joined)
model = keras.Model([rooms], price)  # mistake here  # fails here

batch = [np.ones((1, 3), "float32"), np.ones((1, 2), "float32")]
np.testing.assert_allclose(model.predict_on_batch(batch), [[5.0]])  # fails here: predict
