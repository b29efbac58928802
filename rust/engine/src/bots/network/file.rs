//! Networks as safetensors files, with the tensors `layers.N.weights` and `layers.N.bias`.

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensorError, SafeTensors};
use serde_json::json;

use super::{Arithmetic, Layer, Metadata, Network, VERSION_KEY, is_in_whole_numbers};
use crate::util::error::{Error, Result};

impl Network {
    pub fn from_safetensors(bytes: &[u8]) -> Result<Self> {
        let (_, header) = SafeTensors::read_metadata(bytes).map_err(unreadable)?;
        let metadata: Metadata = header.metadata().clone().into_iter().flatten().collect();
        // A later version may name its tensors otherwise, so its number is the thing to report.
        is_in_whole_numbers(&metadata)?;
        let tensors = SafeTensors::deserialize(bytes).map_err(unreadable)?;
        let layers = (0..tensors.len().div_ceil(2)).map(|index| read_layer(&tensors, index));
        Self::new(layers.collect::<Result<_>>()?, metadata)
    }

    /// Equal networks give equal bytes. The library's writer would put the metadata in a random order.
    pub fn to_safetensors(&self) -> Vec<u8> {
        let dtype = if matches!(self.arithmetic, Arithmetic::Double(_)) { Dtype::F64 } else { Dtype::F32 };
        let (mut header, mut data) = (json!({ "__metadata__": self.metadata }), Vec::new());
        header["__metadata__"][VERSION_KEY] = self.version().into();
        for (index, layer) in self.layers.iter().enumerate() {
            let parts = [
                (&layer.weights, vec![layer.inputs(), layer.outputs()]),
                (&layer.bias, vec![layer.outputs()]),
            ];
            for (name, (numbers, shape)) in tensor_names(index).into_iter().zip(parts) {
                let start = data.len();
                match dtype {
                    Dtype::F64 => data.extend(numbers.iter().flat_map(|number| number.to_le_bytes())),
                    _ => data.extend(numbers.iter().flat_map(|&number| (number as f32).to_le_bytes())),
                }
                header[name] = json!({ "dtype": dtype, "shape": shape, "data_offsets": [start, data.len()] });
            }
        }
        let mut header = header.to_string().into_bytes();
        // The format aligns the data by padding the header with spaces.
        header.resize(header.len().next_multiple_of(size_of::<f64>()), b' ');
        [&(header.len() as u64).to_le_bytes()[..], &header, &data].concat()
    }
}

fn tensor_names(index: usize) -> [String; 2] {
    ["weights", "bias"].map(|part| format!("layers.{index}.{part}"))
}

fn read_layer(tensors: &SafeTensors, index: usize) -> Result<Layer> {
    let read = |name: &str| match tensors.tensor(name) {
        Ok(tensor) if matches!(tensor.dtype(), Dtype::F32 | Dtype::F64) => Ok(tensor),
        Ok(tensor) => Err(Error::Option(format!("its tensor {name} is {}, not F32 or F64", tensor.dtype()))),
        Err(_) => Err(Error::Option(format!(
            "it has no tensor {name}; for weights that were trained elsewhere, use Network.from_layers"
        ))),
    };
    let [weights, bias] = tensor_names(index);
    let (weights, bias) = (read(&weights)?, read(&bias)?);
    match (weights.shape(), bias.shape()) {
        ([_, columns], [outputs]) if columns == outputs => {
            Ok(Layer { weights: floats(&weights), bias: floats(&bias) })
        }
        (weights, bias) => Err(Error::Option(format!(
            "layer {index} needs weights of the shape (inputs, outputs) and a bias of the shape (outputs), \
             not {weights:?} and {bias:?}"
        ))),
    }
}

fn floats(tensor: &TensorView) -> Vec<f64> {
    match tensor.dtype() {
        Dtype::F64 => tensor.data().as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes)).collect(),
        _ => tensor.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes).into()).collect(),
    }
}

fn unreadable(error: SafeTensorError) -> Error {
    Error::Option(match error {
        SafeTensorError::MetadataIncompleteBuffer => "it is cut off, or has bytes after its end".into(),
        SafeTensorError::HeaderTooSmall | SafeTensorError::InvalidHeaderLength => {
            "it is cut off, or is not a safetensors file".into()
        }
        SafeTensorError::HeaderTooLarge => "it is not a safetensors file".into(),
        error => format!("it is damaged, or is not a safetensors file ({error})"),
    })
}
