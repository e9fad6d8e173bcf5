//! Values behind small generational keys.

use super::pages::Pages;
use crate::error::Result;
use crate::saved::{Reader, Writer, require};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Key {
    pub index: u32,
    generation: u32,
}

impl Key {
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.index)
    }

    pub fn from_bits(bits: u64) -> Self {
        Self { index: bits as u32, generation: (bits >> 32) as u32 }
    }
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

    /// Every index in use is below this.
    pub fn span(&self) -> u32 {
        self.slots.len() as u32
    }

    /// Whatever is at `index` now.
    #[inline]
    pub fn at(&self, index: u32) -> Option<(Key, &T)> {
        self.slots.get(index as usize)?.entry(index)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Key, &T)> {
        self.slots.iter().zip(0..).filter_map(|(slot, index)| slot.entry(index))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.slots.iter_mut().filter_map(|slot| match &mut slot.content {
            Content::Used(value) => Some(value),
            Content::Free { .. } => None,
        })
    }
}

/// Saving keeps every key, and the order in which free slots will be used.
impl<T: Clone> Slab<T> {
    pub fn save(&self, file: &mut Writer, mut write: impl FnMut(&mut Writer, &T)) {
        file.size(self.slots.len());
        for slot in self.slots.iter() {
            let is_used = matches!(slot.content, Content::Used(_));
            file.varint(u64::from(slot.generation) << 1 | u64::from(is_used));
            if let Content::Used(value) = &slot.content {
                write(file, value);
            }
        }
        self.free_slots().for_each(|index| file.varint(index.into()));
    }

    pub fn load(file: &mut Reader, mut read: impl FnMut(&mut Reader) -> Result<T>) -> Result<Self> {
        let mut slab = Self::default();
        let mut unlisted = Vec::new();
        for _ in 0..file.count(2)? {
            let head = file.varint()?;
            require(head >> 1 <= u32::MAX.into(), "an id is too large")?;
            let is_used = head & 1 == 1;
            let content =
                if is_used { Content::Used(read(file)?) } else { Content::Free { next: None } };
            slab.slots.push(Slot { generation: (head >> 1) as u32, content });
            slab.len += usize::from(is_used);
            unlisted.push(!is_used);
        }
        let mut free = Vec::new();
        for _ in slab.len..unlisted.len() {
            let index = file.index(unlisted.len())?;
            require(std::mem::take(&mut unlisted[index]), "the list of free ids is wrong")?;
            free.push(index as u32);
        }
        free.into_iter().rev().for_each(|index| slab.free_first(index));
        Ok(slab)
    }

    /// An empty slab that becomes this one when this one's values are inserted in their order.
    pub fn vacated(&self) -> Self {
        let mut vacated = Self { len: 0, ..self.clone() };
        let used: Vec<_> = self.iter().map(|(key, _)| key.index).collect();
        used.into_iter().rev().for_each(|index| vacated.free_first(index));
        vacated
    }

    fn free_first(&mut self, index: u32) {
        if let Some(slot) = self.slots.get_mut(index as usize) {
            slot.content = Content::Free { next: self.first_free.replace(index) };
        }
    }

    fn free_slots(&self) -> impl Iterator<Item = u32> {
        std::iter::successors(self.first_free, |&index| {
            match self.slots.get(index as usize)?.content {
                Content::Free { next } => next,
                Content::Used(_) => None,
            }
        })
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

/// Lets an id that wraps a [`Key`] be a plain number, for save files and other languages.
macro_rules! as_bits {
    ($id:ident) => {
        impl $id {
            /// The id as one number, for the game's save files.
            pub fn to_bits(self) -> u64 {
                self.0.to_bits()
            }

            /// The inverse of [`to_bits`](Self::to_bits). Any other number gives a stale id.
            pub fn from_bits(bits: u64) -> Self {
                Self(Key::from_bits(bits))
            }
        }
    };
}
pub(crate) use as_bits;
