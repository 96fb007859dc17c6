//! Files, serde and `AnyTensor`.

use super::{c, whole};
use crate::{assert_refused, placed};
use num_complex::{Complex32, Complex64};
use rankwise::file::ErrorKind;
use rankwise::{AnyElement, AnyTensor, ElementType, Item, npy, npz, prelude::*, safetensors};

#[test]
fn npy_holds_the_real_part_and_then_the_imaginary_one() {
    let (z, mut bytes) = (
        Tensor::from([[Complex64::new(1., 2.), Complex64::new(3., 4.)]]),
        Vec::new(),
    );
    npy::write(&mut bytes, &z.flip(1)).unwrap();
    assert!(String::from_utf8_lossy(&bytes).contains("'<c16'"));
    let parts = [3_f64, 4., 1., 2.];
    assert!(bytes.ends_with(parts.map(f64::to_le_bytes).as_flattened()));

    let mut big = bytes[..bytes.len() - 32].to_vec();
    let order = big.iter().position(|&byte| byte == b'<').unwrap();
    big[order] = b'>';
    big.extend(parts.map(f64::to_be_bytes).as_flattened());
    for (bytes, remainder) in [(&bytes, 0), (&bytes, 3), (&big, 0)] {
        let mut buffer = Vec::new();
        let stored = npy::parse(placed(&mut buffer, bytes, remainder)).unwrap();
        let turned = stored.slice(t![:, ::-1]).unwrap();
        assert_eq!(turned.to_any().unwrap(), z.clone().into());
    }
    let as_real = npy::parse(&bytes).unwrap().to_tensor::<f64, DynRank>();
    assert_refused(
        as_real,
        ErrorKind::Mismatch,
        "holds Complex64 [1, 2], but f64",
    );
}

#[test]
fn archives_take_what_their_format_has() {
    let (narrow, wide) = (whole::<f32, _>(shape![2, 3]), whole::<f64, _>(shape![4]));
    let (_folder, path) = crate::scratch("z");
    npz::save(&path, &[("narrow", &narrow), ("wide", &wide)]).unwrap();
    let mut archive = npz::Archive::open(&path).unwrap();
    assert_eq!(
        archive.load::<Complex32, shape![2, 3]>("narrow").unwrap(),
        narrow
    );
    assert_eq!(archive.load_any("wide").unwrap(), wide.clone().into());

    let mut bytes = Vec::new();
    let refused = safetensors::write(&mut bytes, &[("narrow", &narrow), ("wide", &wide)], &[]);
    assert_refused(refused, ErrorKind::Unsupported, "no type for Complex64");
    assert!(bytes.is_empty());
    safetensors::write(&mut bytes, &[("narrow", &narrow)], &[]).unwrap();
    let theirs = ::safetensors::SafeTensors::deserialize(&bytes).unwrap();
    assert_eq!(
        theirs.tensor("narrow").unwrap().dtype(),
        ::safetensors::Dtype::C64
    );
    let ours = safetensors::Archive::parse(&bytes).unwrap();
    assert_eq!(ours.get("narrow").unwrap().to_any().unwrap(), narrow.into());
}

#[test]
fn serde_writes_pairs() {
    let (z, text) = (
        Tensor::from([c(1., -2.)]),
        r#"{"shape":[1],"data":[[1.0,-2.0]]}"#,
    );
    assert_eq!(serde_json::to_string(&z).unwrap(), text);
    assert_eq!(
        serde_json::from_str::<Tensor<Complex32, shape![1]>>(text).unwrap(),
        z
    );
}

#[test]
fn any_tensor_converts_without_dropping_an_imaginary_part() {
    let mut any = AnyTensor::from(Tensor::from([c(2., 0.), c(3., 4.)]));
    assert_eq!(any.element_type(), ElementType::Complex32);
    assert_eq!(
        any.convert::<Complex64>().unwrap().sum(),
        Complex64::new(5., 4.)
    );
    let error = any.convert::<f64>().unwrap_err().to_string();
    assert!(
        error.contains("element 1") && error.ends_with("does not fit f64"),
        "{error}"
    );
    assert_eq!(any.sliced(t![0]).to_scalar::<u8>(), Ok(2));
    assert_eq!(any.sliced(t![1]).to_scalar::<Complex32>(), Ok(c(3., 4.)));
    any.assign(&[Item::index(0).into()], &Tensor::full((), 7_i8).into())
        .unwrap();
    assert_eq!(any.to_string(), "[7+0i 3+4i]");
}

#[test]
fn any_element_still_has_an_order_and_a_type() {
    fn largest<T: AnyElement>(bytes: &[u8]) -> (T, T::Sum, ElementType) {
        let x: Tensor1<T> = npy::parse(bytes).unwrap().to_tensor().unwrap();
        (x.max(), x.sum(), T::TYPE)
    }
    let mut bytes = Vec::new();
    npy::write(&mut bytes, &Tensor::from([1_u8, 2])).unwrap();
    assert_eq!(largest::<u8>(&bytes), (2, 3, u8::TYPE));
}
