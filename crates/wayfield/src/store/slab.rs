//! Values behind small generational keys.

use super::pages::Pages;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Key {
    pub index: u32,
    generation: u32,
}

#[derive(Clone, Debug)]
enum Content<T> {
    Used(T),
    Free { next: Option<u32> },
}

#[derive(Clone, Debug)]
struct Slot<T> {
    generation: u32,
    content: Content<T>,
}

#[derive(Clone, Debug)]
pub(crate) struct Slab<T> {
    slots: Pages<Slot<T>>,
    first_free: Option<u32>,
    len: usize,
}

impl<T> Default for Slab<T> {
    fn default() -> Self {
        Self { slots: Pages::default(), first_free: None, len: 0 }
    }
}

impl<T: Clone> Slab<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn insert(&mut self, value: T) -> Key {
        self.len += 1;
        if let Some(index) = self.first_free
            && let Some(slot) = self.slots.get_mut(index as usize)
            && let Content::Free { next } = slot.content
        {
            self.first_free = next;
            slot.content = Content::Used(value);
            return Key { index, generation: slot.generation };
        }
        self.slots.push(Slot { generation: 0, content: Content::Used(value) });
        Key { index: self.slots.len() as u32 - 1, generation: 0 }
    }

    pub fn remove(&mut self, key: Key) -> Option<T> {
        self.get(key)?;
        let slot = self.slots.get_mut(key.index as usize)?;
        slot.generation = slot.generation.wrapping_add(1);
        let free = Content::Free { next: self.first_free.replace(key.index) };
        self.len -= 1;
        match std::mem::replace(&mut slot.content, free) {
            Content::Used(value) => Some(value),
            Content::Free { .. } => None,
        }
    }

    #[inline]
    pub fn get(&self, key: Key) -> Option<&T> {
        self.at(key.index).and_then(|(current, value)| (current == key).then_some(value))
    }

    pub fn get_mut(&mut self, key: Key) -> Option<&mut T> {
        self.get(key)?;
        match &mut self.slots.get_mut(key.index as usize)?.content {
            Content::Used(value) => Some(value),
            Content::Free { .. } => None,
        }
    }

    /// Whatever is at `index` now.
    #[inline]
    pub fn at(&self, index: u32) -> Option<(Key, &T)> {
        self.slots.get(index as usize)?.entry(index)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Key, &T)> {
        self.slots.iter().zip(0..).filter_map(|(slot, index)| slot.entry(index))
    }
}

impl<T> Slot<T> {
    #[inline]
    fn entry(&self, index: u32) -> Option<(Key, &T)> {
        match &self.content {
            Content::Used(value) => Some((Key { index, generation: self.generation }, value)),
            Content::Free { .. } => None,
        }
    }
}
