//! Checks at compile time that a border suits the shape of the padded tensor. Each kind of border
//! names one of the requirements here as its `Kind::Needs`.
#![allow(
    missing_debug_implementations,
    reason = "these types are not exported, and have no values"
)]

use crate::{BroadcastsTo, Const, Shape};

/// Implemented for a requirement if the shape `S` meets it.
pub trait Fits<S> {}

/// The requirement of a border that suits any shape.
pub enum AnyShape {}
impl<S> Fits<S> for AnyShape {}

/// The requirement of a tensor of constants: its shape `C` must broadcast to the padded shape.
pub struct Constants<C>(C);
impl<S: Shape, C: Shape + BroadcastsTo<S>> Fits<S> for Constants<C> {}

/// The requirement of a list of `N` borders: the padded shape must have `N` axes.
pub enum Modes<const N: usize> {}
impl<S: Shape<Rank: ModeCount<N>>, const N: usize> Fits<S> for Modes<N> {}

/// A rank that agrees with `GIVEN` modes.
#[diagnostic::on_unimplemented(
    message = "the shape is generic, so the compiler cannot tell that its rank is {GIVEN}",
    label = "pass a borrowed slice, whose length is checked at run time"
)]
pub trait ModeCount<const GIVEN: usize> {}
impl<const GIVEN: usize> ModeCount<GIVEN> for usize {}
impl<const GIVEN: usize, const RANK: usize> ModeCount<GIVEN> for Const<RANK> where
    (): ModesMatchRank<GIVEN, RANK>
{
}

/// Holds when the two numbers are equal.
#[diagnostic::on_unimplemented(
    message = "wrong number of pad modes: {GIVEN} for a tensor of rank {RANK}",
    label = "give one for each axis, or a single one for all"
)]
pub trait ModesMatchRank<const GIVEN: usize, const RANK: usize> {}
#[diagnostic::do_not_recommend]
impl<Any, const RANK: usize> ModesMatchRank<RANK, RANK> for Any {}
